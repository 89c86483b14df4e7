from rewardkit import criteria

criteria.has_lines("NOTES.md", 1)
criteria.has_lines("NOTES.md", 10)
