"""Bakes CodeMirror, the studio's text editor, as ES modules that a browser loads unbundled."""

import re
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.bake.downloads import npm_tarball

PACKAGES = {
    "@codemirror/autocomplete@6.20.4": (
        "dist/index.js",
        "40b9657b137284426bcd829cdee7dc78a748337de997a12b10b5c725f67aa0d0",
    ),
    "@codemirror/commands@6.11.2": (
        "dist/index.js",
        "0855ce82cd6ee087588705c11bded0d63ee205d23c9cd85167d4c3d1c953cc49",
    ),
    "@codemirror/language@6.13.2": (
        "dist/index.js",
        "80b6e5edf8329a369483d4f9b1293144b89077599edafd59d30e7606e965636a",
    ),
    "@codemirror/lint@6.9.8": (
        "dist/index.js",
        "637290fb6a6633a1a08f44c721afb75e0387d86c9b7c42d723a00a974811aae8",
    ),
    "@codemirror/search@6.7.3": (
        "dist/index.js",
        "c11a2d5b9005e33f018db946bfe16d54c829ae08d1547d7af831e8990c7c55da",
    ),
    "@codemirror/state@6.7.6": (
        "dist/index.js",
        "91d75acc955ceeaf86af9396c11cda7694fe6222aac8427fa033d89eff5ac839",
    ),
    "@codemirror/streamparser@6.0.0": (
        "dist/index.js",
        "b4888c5ab40350e7a1747d765948a8fa45cfd127c479dd4cdef8097046efe14a",
    ),
    "@codemirror/view@6.45.0": (
        "dist/index.js",
        "a390d0f5ddba24a499f21606cd2cc8e6d38c9cbac2c5a1b9448cbdbb2c5d72bb",
    ),
    "crelt@1.0.7": ("index.js", "3542299c0278fdc26aceb2b13d31bffbcb89d7367706bbc457130e3fd103c03e"),
    "@lezer/common@1.5.7": (
        "dist/index.js",
        "86538f2eddc95599553ee04b6d61eb757a144d35f97a981c945e71ba02befe2f",
    ),
    "@lezer/highlight@1.2.5": (
        "dist/index.js",
        "e349eec1ff4382439c1e6286ae937e0203a8349c5192e2e133863391775ac7ff",
    ),
    "@marijn/find-cluster-break@1.0.4": (
        "src/index.js",
        "5d12b770b64d46632c84fcd18e1d4c09f195ed0f5dbc71f94a41f0af333eaeae",
    ),
    "style-mod@4.1.5": (
        "src/style-mod.js",
        "c4a44844213a141da55c51a2f81d701acdb9944465328b4a2a6b9626c6d9fc39",
    ),
    "w3c-keyname@2.2.8": (
        "index.js",
        "05d21484026d1f2dd842c843181e391e66d60f1d5dff292d562c3f40302dab36",
    ),
}
"""Each package's ES module, and its tarball's checksum."""

_BARE_IMPORT = re.compile(r"""^((?:import|export) .* from )['"]([^.][^'"]*)['"]""", re.MULTILINE)


def bake(folder: Path) -> None:
    """Write `editor/NAME.js` for each package, and their licences in `editor/LICENSE`."""
    editor = folder / "editor"
    editor.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(4) as threads:
        licences = list(threads.map(lambda spec: _unpack(spec, editor), PACKAGES))
    (editor / "LICENSE").write_text("\n\n".join(licences), encoding="utf-8")


def _unpack(spec: str, editor: Path) -> str:
    """Write a package's module, with its imports pointing at its neighbours; return its licence."""
    module, sha256 = PACKAGES[spec]
    with tarfile.open(npm_tarball(spec, sha256)) as tarball:
        code, licence = (
            tarball.extractfile(f"package/{name}").read().decode() for name in (module, "LICENSE")
        )
    code = _BARE_IMPORT.sub(lambda found: f"{found[1]}'./{_file_name(found[2])}'", code)
    (editor / _file_name(spec.rpartition("@")[0])).write_text(code, encoding="utf-8")
    return f"{spec}\n\n{licence}"


def _file_name(package: str) -> str:
    return f"{package.lstrip('@').replace('/', '-')}.js"
