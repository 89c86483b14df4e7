file_exists("notice.md")
