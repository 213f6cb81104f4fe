#!/usr/bin/env bash
# Installs the built wheel and a git URL, each in a clean environment outside the checkout, and runs the main job there.
# Then lets pre-commit install the hook and run it.
set -euo pipefail
project=$(git rev-parse --show-toplevel)
python=${1:?usage: check_install.sh PYTHON_OF_THE_DEV_ENVIRONMENT}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone -q "$project" "$scratch/clone"
"$python" -m build --outdir "$scratch/dist" "$scratch/clone" >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log"; exit 1; }

# The package list is written by hand, and an editable install hides what it forgets.
diff <(git -C "$scratch/clone" ls-files src rules | sed 's|^src/||; s|^rules/|promptlint/rules/|' | sort) \
    <("$python" -m zipfile -l "$scratch"/dist/*.whl | awk '$1 ~ /^promptlint\// { print $1 }' | sort)

cp -RP "$project/examples/shop" "$scratch/shop"
for source in "$scratch"/dist/*.whl "git+file://$scratch/clone"; do
    rm -rf "$scratch/venv"
    "$python" -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install -q "$source"
    (
        cd "$scratch/shop"
        export XDG_CACHE_HOME="$scratch/cache"
        "$scratch/venv/bin/promptlint" check . --tokenizer o200k_base --output html="$scratch/report.html" >/dev/null
        "$scratch/venv/bin/promptlint" check . | tee "$scratch/output"
    )
    grep -q 'oversized-section' "$scratch/output"
done

cd "$scratch/shop"
git init -q && git add -A
PRE_COMMIT_HOME="$scratch/pre-commit" "$python" -m pre_commit try-repo "$scratch/clone" promptlint | tee "$scratch/output"
grep -q 'oversized-section' "$scratch/output"
