const PLATFORM_PACKAGE =
  /^(?:javax?|jdk|sun|com\.sun|androidx?|com\.android\.(?:internal|org|icu)|dalvik|libcore|kotlinx?|scala)\./;

/** An array, or a class of the runtime or of a language's own library: nothing that an application can change. */
export const isPlatform = (className: string): boolean =>
  className.endsWith('[]') || PLATFORM_PACKAGE.test(className);
