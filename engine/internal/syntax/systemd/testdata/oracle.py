"""Ask systemd's own library how it reads environment files and expands arguments.

Reads a JSON list of {"path", "unset", "args"} and prints a list of {"env", "args"}, with
null for a file that systemd refuses. The interface is private, hence the pin to 252.
"""

import ctypes
import itertools
import json
import sys

Strings = ctypes.POINTER(ctypes.c_char_p)
library = ctypes.CDLL(sys.argv[1])
library.replace_env_argv.restype = library.strv_env_clean_with_callback.restype = Strings
library.strv_env_delete.restype = Strings


def decoded(strings: Strings) -> list[str]:
    present = itertools.takewhile(lambda s: s is not None, strings) if strings else []
    return [s.decode() for s in present]


def encoded(strings: list[str]) -> ctypes.Array:
    return (ctypes.c_char_p * (len(strings) + 1))(*map(str.encode, strings))


def answer(path: str, unset: list[str] | None, args: list[str]) -> dict[str, list[str]] | None:
    env = Strings()
    if library.load_env_file(None, path.encode(), ctypes.byref(env)) < 0:
        return None
    env = library.strv_env_clean_with_callback(env, None, None)
    if unset:
        env = library.strv_env_delete(env, ctypes.c_size_t(1), encoded(unset))
    return {"env": sorted(decoded(env)), "args": decoded(library.replace_env_argv(encoded(args), env))}


json.dump([answer(**question) for question in json.load(sys.stdin)], sys.stdout)
