#!/bin/sh
exec sh "$(dirname "$0")/../lay-out-history.sh"
