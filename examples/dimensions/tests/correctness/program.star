command_output_matches("sh total.sh 12 30", "42")
command_output_matches("sh total.sh", "0")
