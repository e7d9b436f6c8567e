import { runAction } from '#core/action';
import { run } from '#jobs/plan-guard/run';
import { spec } from '#jobs/plan-guard/spec';

await runAction(spec, run);
