"""Calls a translated kernel from Python, with nothing but ctypes."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_float, c_size_t, c_uint, c_void_p

HOST_TO_DEVICE = 1
DEVICE_TO_HOST = 2
Shape = c_uint * 3


class Library:
    """A translated library. ACL's own functions are found through it, since it links them."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)

    def call(self, name: str, *arguments: object) -> None:
        if error := self._library[name](*arguments):
            raise RuntimeError(f"{name} failed with {error}")

    def copy(self, target: object, source: object, size: int, direction: int) -> None:
        self.call("aclrtMemcpy", target, c_size_t(size), source, c_size_t(size), direction)

    @contextmanager
    def stream(self) -> Iterator[c_void_p]:
        with ExitStack() as undo:
            self.call("aclInit", None)
            undo.callback(self.call, "aclFinalize")
            self.call("aclrtSetDevice", 0)
            undo.callback(self.call, "aclrtResetDevice", 0)
            stream = c_void_p()
            self.call("aclrtCreateStream", byref(stream))
            undo.callback(self.call, "aclrtDestroyStream", stream)
            yield stream

    @contextmanager
    def upload(self, values: "ctypes.Array[c_float]") -> Iterator[c_void_p]:
        memory = c_void_p()
        self.call("aclrtMalloc", byref(memory), c_size_t(ctypes.sizeof(values)), 0)
        try:
            self.copy(memory, values, ctypes.sizeof(values), HOST_TO_DEVICE)
            yield memory
        finally:
            self.call("aclrtFree", memory)


def main(path: str) -> None:
    count = 1000
    x = (c_float * count)(*range(count))
    y = (c_float * count)(*[1] * count)
    library = Library(path)
    with library.stream() as stream, library.upload(x) as device_x, library.upload(y) as device_y:
        grid, block = Shape((count + 255) // 256, 1, 1), Shape(256, 1, 1)
        library.call("saxpy_launch", stream, grid, block, c_size_t(0), count, c_float(2), device_x, device_y)
        library.call("aclrtSynchronizeStream", stream)
        library.copy(y, device_y, ctypes.sizeof(y), DEVICE_TO_HOST)
    print(f"y[{count - 1}] = {y[-1]:g}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: call_from_python.py LIBRARY")
    main(sys.argv[1])
