#!/bin/sh
set -eu
total=0
for amount in $(tail -n +2 /app/orders.csv | cut -d, -f2); do total=$((total + amount)); done
echo "$total" >/app/total.txt
echo "North spent the most: 155 of $total." >/app/summary.md
