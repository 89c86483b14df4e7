criteria.has_lines("poem.txt", 4)
file_contains_regex("poem.txt", r"(?i)\brain\b")
