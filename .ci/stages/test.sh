# shellcheck shell=bash
# The README's two commands. With Chromium installed, the tests open the HTML report too.
. .ci/common.sh
need_packages chromium

quietly cmake -S . -B build -DGASKET_WERROR=ON
scripts/test
scripts/demo | tail -n 12
