"""A report, as a parser that we did not write sees it."""

from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def images(self, kind):
        sources = (attributes["src"] for tag, attributes in self.tags if tag == "img")
        return [b64decode(source.partition(",")[2]) for source in sources if source.startswith(f"data:image/{kind}")]

    @property
    def drawn(self):
        """The words in its figures."""
        return " ".join(text for image in self.images("svg") for text in ElementTree.fromstring(image).itertext())
