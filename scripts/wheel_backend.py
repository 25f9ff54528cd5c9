"""scikit-build-core, with the wheel tagged for the systems that it runs on.

cmake/Bundle.cmake puts in every library but the C and C++ runtime, so the wheel needs only this system's glibc or a
later one. That is what a manylinux tag says (PEP 600), and scripts/wheels has auditwheel confirm it.
"""

import os
import platform

from packaging.tags import sys_tags
from scikit_build_core.build import *  # noqa: F403

libc, version = platform.libc_ver()
if libc == "glibc":
    own = next(iter(sys_tags()))
    system = "_".join(["manylinux", *version.split(".")[:2], platform.machine()])
    os.environ.setdefault("SKBUILD_WHEEL_TAGS", f"{own.interpreter}-{own.abi}-{system}")
