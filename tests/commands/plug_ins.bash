# Plug-ins for the driver's tests.

# own_analyzer ID 'SHELL CODE' ['MORE OF ITS DESCRIPTOR'] puts an analyzer on WEIR_PATH.
own_analyzer() {
    cat >"own/weir-$1" <<SCRIPT
#!/bin/sh
[ "\$1" = --describe ] && exec echo '{"weir_describe": 1, "kind": "analyzer", "id": "$1"${3:+, $3}}'
$2
SCRIPT
    chmod +x "own/weir-$1"
    export WEIR_PATH=$PWD/own
}

says() {
    printf 'cat >/dev/null; cat <<"RECORD"\n{"weir_report":1,"status":"ok","severity":"%s","summary":"%s"}\nRECORD\n' "$1" "$2"
}
