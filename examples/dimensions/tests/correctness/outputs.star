csv_cell_equals("stock.csv", 1, "count", "30")
json_path_equals("summary.json", "fruit.total", 42)
