import { runAction } from '#core/action';
import { run } from '#jobs/list-states/run';
import { spec } from '#jobs/list-states/spec';

await runAction(spec, run);
