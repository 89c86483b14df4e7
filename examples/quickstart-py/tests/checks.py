from rewardkit import criteria

criteria.file_exists("hello.txt")
criteria.file_contains("hello.txt", "Hello, world!")
