file_contains("README.md", "total.sh")
file_contains_regex("README.md", r"(?m)^## Examples?$")
