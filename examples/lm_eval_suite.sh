#!/bin/sh
# Run a grid or puzzle suite in lm-eval, against a Chat Completions server.
#   examples/lm_eval_suite.sh grid-quick Qwen/Qwen3-8B http://localhost:8000/v1
set -eu
suite=$1 model=$2 server=$3

cubemark suites lm-eval "$suite" -o tasks
lm-eval run --include_path tasks --tasks "cubemark_$(echo "$suite" | tr - _)" --apply_chat_template \
  --model local-chat-completions --model_args "model=$model,base_url=$server/chat/completions" \
  --output_path results --log_samples
