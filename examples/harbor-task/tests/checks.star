file_matches("total.txt", "200")
file_exists("summary.md")
