# Atlantis's server-side config, which no pull request can change. The server needs `steadystate` on its PATH
# and a token in GITHUB_TOKEN. Make the `steadystate` and `atlantis/plan` commit statuses required checks.
repos:
  - id: /.*/
    workflow: steadystate
    post_workflow_hooks:
      # Once, after every project has been planned. Exit code 2 means findings, which the status already shows.
      - commands: plan
        run: |
          # Only where version files have no code owner. Here too, since a pull request may have no project to plan.
          steadystate guard --base "origin/$BASE_BRANCH_NAME" --head "$HEAD_COMMIT" || exit 1
          set -- --repository "$BASE_REPO_OWNER/$BASE_REPO_NAME" --pull-request "$PULL_NUM" \
            --reports "${TMPDIR:-/tmp}/steadystate/$BASE_REPO_OWNER/$BASE_REPO_NAME/$PULL_NUM"
          # There is no plan of the base here. Add `--close changed` to count every change as drift.
          steadystate triage "$@"
          steadystate automerge "$@" --status-context steadystate || [ $? -eq 2 ]

workflows:
  steadystate:
    plan:
      steps:
        # Only where version files have no code owner. It comes first, since a plan runs the pull request's code.
        - run: steadystate guard --base "origin/$BASE_BRANCH_NAME"
        - init
        - plan
        - show
        - run: |
            state=$REPO_REL_DIR
            [ "$WORKSPACE" = default ] || state=$state:$WORKSPACE
            steadystate plan --plan-json "$SHOWFILE" --state "$state" --commit "$HEAD_COMMIT" \
              --reports "${TMPDIR:-/tmp}/steadystate/$BASE_REPO_OWNER/$BASE_REPO_NAME/$PULL_NUM" || [ $? -eq 2 ]
