name: Set up
description: Node, Python, the packages and, on Linux, the sandbox
inputs:
  node-version:
    description: The major version of Node
    required: true
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: ${{ inputs.node-version }}
        cache: npm
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - if: runner.os == 'Linux'
      shell: bash
      # Bubblewrap and an unpacked Electron both need user namespaces, and this machine is thrown away afterwards.
      run: |
        sudo apt-get update
        sudo apt-get install -y bubblewrap
        sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - shell: bash
      run: npm ci --ignore-scripts --no-audit --no-fund
