file_exists("hello.txt")
file_contains("hello.txt", "Hello, world!")
