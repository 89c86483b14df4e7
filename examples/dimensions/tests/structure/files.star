file_exists("total.sh")
file_not_exists("debug.log")
