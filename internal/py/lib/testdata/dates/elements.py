import xml.etree.ElementTree as ET
from pathlib import Path


def describe(root):
    return [(e.tag, e.attrib, e.text, e.tail, len(e)) for e in root.iter()]


for document in (
    '<a x="1\n&#10;&lt;">t<!-- c -->u<![CDATA[<&]]><b/>\r\n</a>',
    '<?xml version="1.0" encoding="ISO-8859-1"?><é/>'.encode("latin-1"),
    "<a>é</a>".encode("utf-16"),
    b'<?xml version="1.0" encoding="utf-16"?><a/>',
    '<a xmlns="u" xmlns:p="v" p:x="1" y="2"><b xmlns="" xml:lang="en"/></a>',
    '<!DOCTYPE a [<!ENTITY e "x&f;"><!ENTITY f "&#65;">]><a k="&e;">&e;</a>',
    '<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>',
    "", "<a>", "<a/><b/>", "<a></b>", "<p:a/>", "<a>&nbsp;</a>", "<a>&#0;</a>", "<a>]]></a>", "<a x=1/>",
    '<a x="1" x="2"/>', ' <?xml version="1.0"?><a/>', "<a><!-- -- --></a>", b"<a>\xff</a>",
):
    try:
        print(describe(ET.fromstring(document)))
    except ET.ParseError:
        print("ParseError")

Path("r.xml").write_text('<r xmlns:n="u"><s id="1"><c>x</c><c>y</c></s>,<s id="2"><n:c>z</n:c></s></r>')
tree = ET.parse("r.xml")
root = tree.getroot()
for path in (
    "s", "*/c", ".//c", ".//{*}c", ".//n:*", "s/", "s[@id='2']", "s[@id!='2']", "s[c]", "s[c='y']", ".//c[.='x']",
    ".//c[2]", "s[last()]", "s[last()-1]", ".//c/..", "..", "s[0]", "m:c", "/s",
):
    try:
        print(path, [(e.tag, e.get("id"), e.text) for e in root.findall(path, {"n": "u"})])
    except SyntaxError:
        print(path, "SyntaxError")
print(list(root.itertext()), tree.findtext("s"), root.findtext("t", 0), root[-1].items(), root[1][0] in root[1])
print([e.text for e in tree.iterfind("s/c")], ET.iselement(root), ET.iselement(tree))
print(len(ET.XML("<a>" * 50000 + "</a>" * 50000).findall(".//a")))
