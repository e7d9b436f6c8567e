import type { ConfiguredModule, Plan, StateModule } from './plan-json.ts';

/** The expressions of each resource in the configuration, by its address without instance keys. */
export function configuredResources(plan: Plan): Map<string, Record<string, unknown>> {
  const resources = new Map<string, Record<string, unknown>>();
  const visit = (module: ConfiguredModule | undefined, prefix: string): void => {
    for (const { address, expressions = {} } of module?.resources ?? []) resources.set(prefix + address, expressions);
    for (const [name, call] of Object.entries(module?.module_calls ?? {}))
      visit(call.module, `${prefix}module.${name}.`);
  };
  visit(plan.configuration?.root_module, '');
  return resources;
}

/** The managed resources that the state held once it was refreshed. */
export function priorAddresses(plan: Plan): string[] {
  return managedIn(plan.prior_state?.values?.root_module ?? {});
}

function managedIn(module: StateModule): string[] {
  const prefix = module.address ? `${module.address}.` : '';
  const own = (module.resources ?? [])
    .filter(({ mode }) => mode === 'managed')
    .map(({ address, index }) => {
      // Terraform 0.12 leaves the module and the key out of the address.
      const key = index === undefined || address.endsWith(']') ? '' : `[${JSON.stringify(index)}]`;
      return (address.startsWith(prefix) ? '' : prefix) + address + key;
    });
  return own.concat((module.child_modules ?? []).flatMap(managedIn));
}
