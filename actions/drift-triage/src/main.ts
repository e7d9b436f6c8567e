import { runAction } from '#core/action';
import { run } from '#jobs/triage/run';
import { spec } from '#jobs/triage/spec';

await runAction(spec, run);
