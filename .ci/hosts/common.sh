# What .ci/consumer and .ci/footprint share. Sourcing it moves into a folder that ends with the script.

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
dir=$(mktemp -d)
cd "$dir"
unset CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}

finish() {
  (($? == 0)) || find "$dir" -maxdepth 1 -name '*.log' -exec tail -v -n 25 {} + >&2
  for job in $(jobs -p); do { kill "$job" && wait "$job"; } 2>/dev/null || true; done
  rm -rf "$dir"
}
trap finish EXIT

# A local repository in which io/evenkeel is private. The rest are links into the user's own, so
# that nothing is downloaded twice.
mkdir -p repository/io
for group in "$HOME"/.m2/repository/{*,io/*}; do
  name=${group#"$HOME"/.m2/repository/}
  [[ $name == io || $name == io/evenkeel || ! -d $group ]] || ln -s "$group" "repository/$name"
done

# maven FOLDER ARGUMENT...
maven() {
  (cd "$1" && mvn -B -ntp -Dmaven.repo.local="$dir/repository" -Dmaven.test.skip "${@:2}") \
    >maven.log 2>&1 || fail "Maven failed in $1"
}

# clone FOLDER: the last commit, without the working tree's changes.
clone() { git -c advice.detachedHead=false clone -q "file://$project" "$1"; }

# await LOG PATTERN: prints the pattern's group, once the log has it.
await() {
  local found
  for _ in $(seq 600); do
    found=$(sed -n "s/.*$2.*/\1/p" "$1")
    [[ -z $found ]] || { head -n 1 <<<"$found" && return; }
    sleep 0.1
  done
  fail "$1 never said '$2'"
}

# Sets $origin to the address of a server whose home page is $page.
start_origin() {
  page="served from $dir"
  mkdir site
  echo "$page" >site/index.html
  : >origin.log
  python3 -u -m http.server -b 127.0.0.1 -d site 0 >>origin.log 2>&1 &
  origin=127.0.0.1:$(await origin.log 'port \([0-9]*\)')
}

# Prints what the HTTP host depends on, and fails if that has outgrown its budget.
weigh_proxy_host() {
  local jars=(hosts/proxy/target/lib/*.jar) bytes
  bytes=$(cat "${jars[@]}" | wc -c)
  printf 'A minimal HTTP host needs %d jars, %d.%02d MB\n' \
    ${#jars[@]} $((bytes / 1000000)) $((bytes / 10000 % 100))
  ((${#jars[@]} <= 25 && bytes < 8000000)) || fail "the budget is 25 jars and under 8.0 MB"
}
