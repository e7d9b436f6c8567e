import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { ensureStatus, showsStatus } from '#github/checks';
import type { GitHub } from '#github/client';
import { runUrlOf } from '#github/links';

export const MAY_MERGE = 'The plan is empty, and only versions change.';

/** The commit status of `status-context` on one commit. Without that input, and in a dry run, it does nothing. */
export interface GateStatus {
  post(passes: boolean, description: string): Promise<void>;
  /** Turns it red if it may be saying that the commit can merge by itself. */
  withdraw(description: string): Promise<void>;
}

export function gateStatus(
  { github, head, fromFork }: { github: GitHub; head: string; fromFork?: boolean },
  inputs: { 'dry-run': boolean; 'status-context'?: string },
  { env, log }: JobContext,
): GateStatus {
  const context = inputs['dry-run'] ? undefined : inputs['status-context'];
  const url = runUrlOf(github, env);
  const post = async (passes: boolean, description: string): Promise<void> => {
    if (!context) return;
    try {
      await ensureStatus(github, head, { context, state: passes ? 'success' : 'failure', description, url });
    } catch (error) {
      // A fork's run has a token that cannot write, and that must not fail its check.
      if (!fromFork || !(error instanceof UserError)) throw error;
      log.warning(`Could not post the status for a fork's pull request. ${error.message}`);
    }
  };
  return {
    post,
    async withdraw(description) {
      if (!context) return;
      const isGreen = await showsStatus(github, head, { context, state: 'success', description: MAY_MERGE });
      if (isGreen !== false) await post(false, description);
    },
  };
}
