import { runAction } from '#core/action';
import { run } from '#jobs/lock/run';
import { spec } from '#jobs/lock/spec';

await runAction(spec, run);
