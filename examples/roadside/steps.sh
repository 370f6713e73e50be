# shellcheck shell=sh
# The steps of the study. Whoever sources this sets $out to the absolute path of a build folder.

rogsure=${out:?}/lib/cli/rogsure
study=$out/examples/roadside/study

# record PERCENT: simulates passes in the folder $passes, and extracts the two views there.
record() {
    passes=$out/passes-$1
    echo "Simulating passes in $passes" >&2
    mkdir -p "$passes"
    (cd "$passes" && "$out/examples/roadside/simulate" "$1" 1)
    extract none ""
}

# features ARGUMENT...: `rogsure features`, which speaks only if it fails.
features() {
    notes=$("$rogsure" features "$@" 2>&1 >/dev/null) || {
        printf '%s\n' "$notes" >&2
        exit 1
    }
}

# extract PRESET SUFFIX
extract() {
    features audio "$passes"/*.wav --set "preset=$1" -o "$passes/audio$2.npy"
    features magnetic "$passes"/*.csv --set "preset=$1" -o "$passes/magnetic$2.npy"
}

# simulated_study PERCENT [FLAG...]: the paper learns from 50 passes of each vehicle.
simulated_study() {
    percent=$1
    shift
    record "$percent"
    extract paper -paper
    "$study" -p -l $((50 * percent / 100)) "$@" "$passes/labels.npy" \
        audio "$passes/audio.npy" "$passes/audio-paper.npy" 11 \
        magnetic "$passes/magnetic.npy" "$passes/magnetic-paper.npy" 100
}

# real_study SET COUNT SENSOR...: learns from COUNT samples of each class, or from 64% if it is 0.
# Each view gets the larger of the paper's two numbers of components.
real_study() {
    printf '\n== %s\n' "$1"
    folder=${ROGSURE_DATA_DIR:?}/$1
    count=$2
    shift 2
    view=0
    for sensor; do
        shift
        set -- "$@" "$sensor" "$folder/view$view.npy" "$folder/view$view.npy" 100
        view=$((view + 1))
    done
    "$study" -l "$count" "$folder/labels.npy" "$@"
}

# raw_column SET COLUMN: a column of the set's labels.csv. The rows are sorted by class, so a
# congruential generator shuffles them.
raw_column() {
    awk -F, -v column="$2" 'NR > 1 { key = (75 * key + 74) % 65537; print key, $column }' \
        "${ROGSURE_DATA_DIR:?}/$1/labels.csv" | sort -n | cut -d' ' -f2
}

# raw_view KIND SET NAME [FLAG...]: writes the features of a set's files to $out/NAME.npy.
raw_view() {
    kind=$1 data=$2 name=$3
    shift 3
    raw_column "$data" 1 |
        (cd "$ROGSURE_DATA_DIR/$data" && features "$kind" --files-from - -o "$out/$name.npy" "$@")
}

# raw_fit SET COLUMN TITLE VIEW...: clusters, and scores by that column of the set's labels.csv.
raw_fit() {
    raw_column "$1" "$2" >"$out/truth.txt"
    title="$1 by $3"
    shift 3
    for method in rogsure kmeans; do
        printf '\n== %s, %s\n' "$title" $method
        "$rogsure" fit "$@" --method $method -k $(($(sort -u "$out/truth.txt" | wc -l))) \
            --truth "$out/truth.txt" >/dev/null
    done 2>&1
}
