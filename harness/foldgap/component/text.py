"""Which encoding a user's text file has."""

# ftfy's lenient codecs accept any bytes. With the strict ones, a file in another encoding is more often refused.
# Its one other answer, MacRoman for a file whose lines end in CR alone, would silently garble cp1252.
_STRICT_CODECS = {"utf-8": "UTF-8", "utf-8-variants": "UTF-8", "utf-16": "UTF-16", "sloppy-windows-1252": "cp1252"}


def text_encoding(data: bytes) -> str:
    """UTF-8, UTF-16 or cp1252. Other bytes raise UnicodeError, here or when they are decoded."""
    if data.isascii():  # There is nothing to tell, and ftfy takes longer over a large file than parsing it does.
        return "UTF-8"
    from ftfy import guess_bytes

    if (guess := guess_bytes(data)[1]) not in _STRICT_CODECS:
        raise UnicodeError("the encoding cannot be told")
    return _STRICT_CODECS[guess]
