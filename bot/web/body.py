import asyncio
import io
import zlib
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from bot.web.admission import OWN_BYTES, PLACE, SMALL_BODY, Place
from bot.web.shedding import Reason, Shed
from domain.refusal import TooLarge, Unreadable

MAX_BODY = OWN_BYTES
# A body has this long, and a second more for every so many bytes that have come.
GRACE_SECONDS = 20
SLOWEST_BYTES_A_SECOND = 16 * 1024
_INFLATED_AT_ONCE = 256 * 1024
_TOO_LARGE = (
    "The body is over the limit of 32 MiB after decompression. "
    "Send it in parts, or give the file to `daykeeper import`."
)
_NOT_AS_SAID = "The body is cut short, or not compressed as Content-Encoding says."
_SEVERAL_STREAMS = "Something follows the compressed data. Compress the body in one piece."
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


async def read_body(request: web.Request) -> bytes:
    """Decompresses here: aiohttp would go on expanding a refused body, and drop the line on a bad one."""
    encoding = request.headers.get("Content-Encoding", "identity").lower()
    if encoding not in ("identity", "gzip", "deflate", "utf-8"):  # some senders put the charset here
        raise Unreadable("Content-Encoding must be gzip or deflate.")
    compressed, content, place = encoding in ("gzip", "deflate"), request.content, request[PLACE]
    if not place.owned:  # by no member, so by the token that its route has checked
        place.count_for(request.headers.get("Authorization", "").split()[-1])
    try:
        if not compressed and content.is_eof() and content.total_bytes <= SMALL_BODY:
            return content.read_nowait()  # as nearly always, it came with its headers
        _make_room(place, request.content_length or 0)
        body = io.BytesIO()
        async for chunk in _inflated(_chunks(request)) if compressed else _chunks(request):
            _make_room(place, body.tell() + len(chunk))
            body.write(chunk)
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError, zlib.error):
        raise Unreadable(_NOT_AS_SAID) from None
    except TimeoutError:
        raise Shed(Reason.SLOW_BODY) from None
    return body.getvalue()


def _make_room(place: Place, size: int) -> None:
    if size > MAX_BODY:
        raise TooLarge(_TOO_LARGE)
    place.hold(size)


async def _chunks(request: web.Request) -> AsyncIterator[bytes]:
    content, loop = request.content, asyncio.get_running_loop()
    began = loop.time()
    while not content.at_eof():
        earned = began + content.total_bytes / SLOWEST_BYTES_A_SECOND
        async with asyncio.timeout_at(min(earned, loop.time()) + GRACE_SECONDS):
            chunk = await content.readany()
        if content.total_bytes > MAX_BODY:
            raise TooLarge(_TOO_LARGE)
        yield chunk


async def _inflated(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """A little at a time, because a kilobyte can stand for a megabyte."""
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    async for chunk in chunks:
        rest = chunk
        if inflater.eof and chunk.strip():
            raise Unreadable(_SEVERAL_STREAMS)
        while not inflater.eof and (piece := inflater.decompress(rest, _INFLATED_AT_ONCE)):
            yield piece
            rest = inflater.unconsumed_tail
            await asyncio.sleep(0)
    if not inflater.eof:
        raise Unreadable(_NOT_AS_SAID)
    if inflater.unused_data.strip():
        raise Unreadable(_SEVERAL_STREAMS)
