# shellcheck shell=bash
exec scripts/lint
