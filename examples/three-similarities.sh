#!/bin/sh
# Pools examples/responses.csv with hop, ted and rotate averaged, from a new store to exported RDF.
# Needs the 'embeddings' extra. Usage: sh examples/three-similarities.sh STORE RUN.ttl
set -e
export CDX_SEM_STORE="${1:?Give a folder for the store}"
turtle="${2:?Give a file for the RDF, such as run.ttl}"

cdx-sem kg load --bundled
cdx-sem kg embed rotate

for name in hop ted rotate; do
    cdx-sem kg similarity MONDO:0003781 MONDO:0005249 MONDO:0005068 --similarity "$name"
done

cdx-sem aggregate "$(dirname "$0")/responses.csv" \
    --similarity hop --similarity ted --similarity rotate
cdx-sem runs export latest -o "$turtle"
