file_exists("essay.txt")
has_words("essay.txt", at_least=10)
