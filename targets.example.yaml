# Copy this to ~/.config/agentbench/targets.yaml, or to ./targets.yaml, which git ignores.
# docs/machines.md describes every key.
targets:
  - name: desktop
    base_url: http://desktop.example:11434
    box: tower
  - name: laptop
    base_url: http://localhost:1234
    box: notebook
  - name: vpn
    base_url: http://203.0.113.7:8000/v1
    box: rack
    api_key_env: RACK_KEY # the variable's name, never the key

boxes:
  - {id: tower, hardware: RTX 4090 desktop, vram_gb: 24, usage_class: tight}
  - {id: notebook, hardware: M3 Pro 36 GB, usage_class: broad}
  - {id: rack, hardware: 2 x A100, vram_gb: 160, busy: true}

models:
  - {target: desktop, id: "qwen3:8b", context: 16384}
  - {target: desktop, id: "llama3.2:3b", context: 8192}
  - {target: laptop, id: qwen/qwen3-8b}
  - {target: vpn, id: Qwen/Qwen3-32B, context: 32768}

keep_list: ["*embed*"]
