"""The PNG examples, against the same work done in Python."""

import bisect
import math
import random
import struct
from dataclasses import replace
from pathlib import Path

from png_format import CHANNELS, GREY, GREY_ALPHA, PALETTE, RGB, RGBA, Picture, Pixels, decode, encode
from support import ProgramTest, main, run

DEPTHS = {GREY: [1, 2, 4, 8, 16], RGB: [8, 16], PALETTE: [1, 2, 4, 8], GREY_ALPHA: [8, 16], RGBA: [8, 16]}


def make_picture(colour: int, depth: int, width: int = 37, height: int = 11) -> Picture:
    dice = random.Random(colour * 100 + depth)
    pixels = [
        [tuple(dice.getrandbits(depth) for _ in range(CHANNELS[colour])) for _ in range(width)] for _ in range(height)
    ]
    chunks = {b"PLTE": dice.randbytes(3 << depth), b"tRNS": dice.randbytes(1 << depth)} if colour == PALETTE else {}
    return Picture(colour, depth, pixels, chunks=chunks)


def transposed(picture: Picture) -> Picture:
    return replace(picture, pixels=[list(column) for column in zip(*picture.pixels)])


def blurred(pixels: Pixels, y: int, x: int, channel: int) -> int:
    taps = list(zip(range(-2, 3), [1, 4, 6, 4, 1]))
    rows = [(pixels[min(max(y + j, 0), len(pixels) - 1)], weight) for j, weight in taps]
    return round(sum(a * b * row[min(max(x + i, 0), len(row) - 1)][channel] for row, a in rows for i, b in taps) / 256)


def equalised(picture: Picture) -> Picture:
    colours, old = 3 if picture.colour in (RGB, RGBA) else 1, picture.pixels
    soft = [[[blurred(old, y, x, c) for c in range(colours)] for x in range(len(old[0]))] for y in range(len(old))]
    samples = sorted(sample for row in soft for pixel in row for sample in pixel)
    darkest = samples.count(samples[0])
    brighter, top = len(samples) - darkest, (1 << picture.depth) - 1

    def level(sample: int) -> int:
        rank = bisect.bisect(samples, sample) - darkest
        return (rank * top + brighter // 2) // brighter if brighter else sample

    return replace(
        picture, pixels=[[(*map(level, new), *was[colours:]) for new, was in zip(*rows)] for rows in zip(soft, old)]
    )


def smoothed(line: list[float], sigma: float) -> list[float]:
    radius, both_ways = round(4 * sigma), line + line[::-1]
    taps = {i: math.exp(-((i / sigma) ** 2) / 2) if i else 1 for i in range(-radius, radius + 1)}
    total = sum(taps.values())
    return [sum(w * both_ways[(x + i) % len(both_ways)] for i, w in taps.items()) / total for x in range(len(line))]


def gaussian(picture: Picture, channel: int, sigma: float) -> list[float]:
    rows = [smoothed([pixel[channel] for pixel in row], sigma) for row in picture.pixels]
    return [value for row in zip(*(smoothed(list(column), sigma) for column in zip(*rows))) for value in row]


class PngTest(ProgramTest):
    def saved(self, data: bytes) -> Path:
        path = self.folder / "a picture.png"
        path.write_bytes(data)
        return path

    def result_of(self, program: str, picture: Picture, *more: str) -> Picture:
        self.output_of(run(program, self.saved(encode(picture)), self.folder / "out.png", *more))
        return decode((self.folder / "out.png").read_bytes())


class Transpose(PngTest):
    def test_every_colour_type_and_depth(self) -> None:
        for colour, depths in DEPTHS.items():
            for depth in depths:
                for interlaced in False, True:
                    picture = replace(make_picture(colour, depth), interlaced=interlaced)
                    if colour in (GREY, RGB):
                        picture.chunks[b"tRNS"] = struct.pack(f">{CHANNELS[colour]}H", *picture.pixels[0][0])
                    with self.subTest(colour=colour, depth=depth, interlaced=interlaced):
                        self.assertEqual(self.result_of("PNG_TRANSPOSE", picture), transposed(picture))

    def test_one_pixel(self) -> None:
        picture = replace(make_picture(GREY, 1, 1, 1), interlaced=True)
        self.assertEqual(self.result_of("PNG_TRANSPOSE", picture), picture)

    def test_metadata_stays_true(self) -> None:
        kept = {b"gAMA": struct.pack(">I", 45455), b"bKGD": b"\0\7", b"tEXt": b"Title\0A ferry", b"prVt": b"?"}
        chunks = {b"pHYs": struct.pack(">IIB", 100, 200, 1), b"prVT": b"depends on the pixels"}
        result = self.result_of("PNG_TRANSPOSE", replace(make_picture(GREY, 8), chunks=kept | chunks))
        self.assertEqual(result.chunks, kept | {b"pHYs": struct.pack(">IIB", 200, 100, 1)})

    def test_in_place_through_a_link(self) -> None:
        picture = make_picture(GREY, 8)
        path, link = self.saved(encode(picture)), self.folder / "link.png"
        path.chmod(0o640)
        link.symlink_to(path)
        self.output_of(run("PNG_TRANSPOSE", link, link))
        self.assertEqual(decode(path.read_bytes()), transposed(picture))
        self.assertEqual((link.is_symlink(), path.stat().st_mode & 0o777), (True, 0o640))

    def test_a_failure_leaves_the_output_alone(self) -> None:
        good = encode(make_picture(GREY, 8))
        output = self.folder / "out.png"
        output.write_bytes(b"precious")
        for data, cause in {
            b"": "not a PNG",
            b"\xff\xd8\xff\xe0 a JPEG": "not a PNG",
            good[:-40]: "cut short",
            good[:-13] + bytes([good[-13] ^ 1]) + good[-12:]: "CRC error",
            encode(replace(make_picture(GREY, 8), chunks={b"acTL": bytes(8)})): "animated",
        }.items():
            self.assert_refused(run("PNG_TRANSPOSE", self.saved(data), output), 1, cause)
        path = self.saved(good)
        self.assert_refused(run("PNG_TRANSPOSE", self.folder / "absent", output), 1, "No such file")
        self.assert_refused(run("PNG_TRANSPOSE", self.folder, output), 1, "Is a directory")
        self.assert_refused(run("PNG_TRANSPOSE", path, output, FERRY_BACKEND="nothing"), 1, "nothing")
        self.assert_refused(run("PNG_TRANSPOSE", path, self.folder / "no/out.png"), 1, "cannot write")
        self.assert_refused(run("PNG_TRANSPOSE", path), 2, "Usage")
        self.assertEqual(output.read_bytes(), b"precious")
        self.assertCountEqual(self.folder.iterdir(), [path, output])


class Equalise(PngTest):
    def test_exact_results(self) -> None:
        flat = Picture(GREY, 8, [[(90,)] * 3])
        for picture in make_picture(GREY, 8), make_picture(RGBA, 8), make_picture(RGB, 16), flat:
            with self.subTest(colour=picture.colour, depth=picture.depth):
                self.assertEqual(self.result_of("PNG_EQUALISE", picture), equalised(picture))

    def test_a_palette_is_expanded(self) -> None:
        picture = make_picture(PALETTE, 4)
        colours, alphas = picture.chunks[b"PLTE"], picture.chunks[b"tRNS"]
        pixels: Pixels = [[(*colours[3 * i : 3 * i + 3], alphas[i]) for (i,) in row] for row in picture.pixels]
        self.assertEqual(self.result_of("PNG_EQUALISE", picture), equalised(Picture(RGBA, 8, pixels)))


class Blur(PngTest):
    def test_samples_are_the_nearest_to_the_exact_ones(self) -> None:
        for colour, depth, sigma in (RGB, 8, 1.5), (RGB, 8, 16), (GREY, 16, 0):
            picture = make_picture(colour, depth)
            result = self.result_of("PNG_BLUR", picture, str(sigma))
            for channel in range(CHANNELS[colour]):
                seen = [pixel[channel] for row in result.pixels for pixel in row]
                errors = [abs(a - b) for a, b in zip(seen, gaussian(picture, channel, sigma), strict=True)]
                self.assertLess(max(errors), 0.501, f"sigma {sigma}")

    def test_invisible_colours_do_not_bleed(self) -> None:
        picture = Picture(RGBA, 8, [[(200, 10, 30, 255), (0, 255, 0, 0)] * 3] * 9)
        result = self.result_of("PNG_BLUR", picture, "1")
        self.assertEqual({pixel[:3] for row in result.pixels for pixel in row}, {(200, 10, 30)})
        alphas = [pixel[3] for row in result.pixels for pixel in row]
        self.assertEqual(alphas, [round(alpha) for alpha in gaussian(picture, 3, 1)])

    def test_a_bad_sigma_is_named(self) -> None:
        for sigma in "16.5", "-1", "nan", "2,5", "":
            self.assert_refused(run("PNG_BLUR", "in.png", "out.png", sigma), 2, f"SIGMA is '{sigma}'")


if __name__ == "__main__":
    main()
