import statistics
import xml.etree.ElementTree as ET
from datetime import date, datetime

moment = datetime.fromisoformat("2024-03-01T00:30:05+02:00")
print(
    moment.timetuple(),
    moment.utctimetuple(),
    date(2023, 12, 31).timetuple(),
    moment.timetuple().tm_zone,
)

root = ET.fromstring(
    '<s xmlns="u:a" xmlns:x="http://www.w3.org/2001/XMLSchema-instance" xmlns:b="u:b" x:t="&quot;&#10;" xml:lang="fr">'
    'é &amp; <c b:k="1"/>tail<d xmlns=""><e>&lt;</e></d></s>'
)
for element in root.iter():
    print(ET.tostring(element), ET.tostring(element, encoding="unicode", method="text"))
for encoding in ("unicode", "utf-8", "utf8", "latin-1"):
    print(
        ET.tostring(root, encoding),
        ET.tostring(
            root[0], encoding, xml_declaration=True, short_empty_elements=False
        ),
    )

print(
    statistics.covariance([1, 2, 3.5], [2, 4, 7]), statistics.covariance([1, 1], [2, 3])
)
