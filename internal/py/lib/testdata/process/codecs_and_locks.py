import base64
import binascii
import hashlib
import shlex
import threading


def strings(alphabet, longest):
    found = last = [""]
    for _ in range(longest):
        last = [s + c for s in last for c in alphabet]
        found = found + last
    return found


def survey(name, action, inputs):
    digest = hashlib.md5()
    for item in inputs:
        try:
            result = action(item)
        except (TypeError, ValueError) as e:
            result = type(e).__name__
        digest.update(repr(result).encode())
    print(name, len(inputs), digest.hexdigest())


lines = strings("é \n'\"\\#", 5)
for comments in (False, True):
    for posix in (False, True):
        survey("split", lambda s: shlex.split(s, comments, posix), lines)
survey("join", lambda s: shlex.join([s, s]), strings("aé '=~", 3))

encoded = strings("Q/-=\n", 6) + ["é", None]
survey("b64decode", base64.b64decode, encoded)
survey("validate", lambda s: base64.b64decode(s, validate=True), encoded)
survey("urlsafe", base64.urlsafe_b64decode, encoded)
survey("b32decode", base64.b32decode, strings("M=", 8) + ["mzxw6ytb"])
survey("b16decode", base64.b16decode, strings("0aFg", 4))
survey("unhexlify", binascii.unhexlify, strings("0aFg", 4))
blobs = [bytes(range(255, 255 - n, -1)) for n in range(130)] + ["text"]
for encode in (base64.b64encode, base64.urlsafe_b64encode, base64.b32encode, base64.b16encode, base64.encodebytes,
               binascii.hexlify, binascii.b2a_base64, binascii.crc32):
    survey(encode.__name__, encode, blobs)
print(binascii.hexlify(b"abc", ":"), binascii.crc32(b"a", -1), base64.b32decode(base64.b32encode(blobs[99])) == blobs[99])

for name in ("md5", "SHA1", "sha224", "SHA-256", "sha384", "sha512", "sha3_224", "sha3_256", "sha3_384", "sha3_512"):
    first = hashlib.new(name, b"a")
    second = first.copy()
    second.update(b"b")
    print(first.name, first.digest_size, first.block_size, first.hexdigest()[:16], second.digest()[:4])
with open("blob", "wb") as f:
    f.write(b"a" * 300000)
with open("blob", "rb") as f:
    print(hashlib.file_digest(f, "sha1").hexdigest())

for lock in (threading.Lock(), threading.RLock()):
    with lock:
        print(lock.acquire(False), lock.acquire(timeout=0.01))
    try:
        lock.release()
        print("released")
    except RuntimeError:
        print("not held")
