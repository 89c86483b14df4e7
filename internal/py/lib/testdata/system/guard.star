import glob
import os
import shutil

os.makedirs("secret/inner")
for attempt in [os.listdir, os.scandir, os.chdir, lambda p: os.open(p, os.O_RDONLY), lambda p: shutil.copy(p, "x"), lambda p: shutil.copytree(p, "x")]:
    try:
        attempt("secret")
    except PermissionError:
        print("refused")
print(list(os.walk("secret")), glob.glob("secret/*"))
