#!/bin/sh
# Usage: examples/roadside/run.sh [simulated|real|raw]
#
# Installs what is missing, builds, and runs a part of the study in docs/study.md.
# real and raw read the data sets in the folder that ROGSURE_DATA_DIR names.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)

part=${1:-simulated}
case $#:$part in
[01]:simulated) ;;
1:real | 1:raw) : "${ROGSURE_DATA_DIR:?must name the folder of data sets}" ;;
*)
    echo "Usage: $0 [simulated|real|raw]" >&2
    exit 2
    ;;
esac
. "$root/examples/build.sh"
. "$root/examples/roadside/steps.sh"

case $part in
simulated) simulated_study 100 ;;
real)
    real_study sensit300 0 first second
    real_study basicmotions 0 accelerometer gyroscope
    real_study utd_mhad 0 accelerometer gyroscope skeleton
    # The dense methods take time in the cube of the learning set.
    real_study dsa_features_derived 50 accelerometer gyroscope magnetometer
    ;;
raw)
    raw_view audio fsdd_wav speech
    raw_fit fsdd_wav 3 speaker "$out/speech.npy"
    raw_fit fsdd_wav 2 digit "$out/speech.npy"
    # Five units on the body have nine columns each: three for each of these sensors.
    raw_view magnetic dsa_raw accelerometer --drop 4-9,13-18,22-27,31-36,40-45
    raw_view magnetic dsa_raw gyroscope --drop 1-3,7-12,16-21,25-30,34-39,43-45
    raw_view magnetic dsa_raw magnetometer --drop 1-6,10-15,19-24,28-33,37-42
    raw_fit dsa_raw 2 activity "$out/accelerometer.npy" "$out/gyroscope.npy" "$out/magnetometer.npy"
    ;;
esac
