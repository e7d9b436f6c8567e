name: steadystate
description: Keeps a Terraform monorepo up to date and free of drift. Use one of the actions under actions/.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        echo "::error::steadystate is several actions. Write \"uses: steadystate/steadystate/actions/NAME@v1\", where NAME is one of: $(cd "$GITHUB_ACTION_PATH/actions" && echo *)"
        exit 1
