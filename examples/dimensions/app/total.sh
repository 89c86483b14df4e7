total=0
for count in "$@"; do
  total=$((total + count))
done
echo "$total"
