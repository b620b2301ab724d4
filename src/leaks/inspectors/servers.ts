import { code, constant, expected, FALSE, NULL, objectThat, stuck, TRUE, type Inspector } from './inspector';

const JETTY_LOADERS = ['', 'ee.', 'ee8.', 'ee9.', 'ee10.', 'ee11.'].map(
  (environment) => `org.eclipse.jetty.${environment}webapp.WebAppClassLoader`,
);
const JETTY_SESSIONS = [
  'org.eclipse.jetty.server.session.Session',
  'org.eclipse.jetty.session.ManagedSession',
];
const HIKARI_CONNECTION = 'com.zaxxer.hikari.pool.ProxyConnection';

const CLOSED_CONNECTION = objectThat(
  'is CLOSED_CONNECTION',
  // Each web app may have its own copy of the pool.
  ({ classes, reader }, delegate) =>
    classes
      .named(`${HIKARI_CONNECTION}$ClosedConnection`)
      .some(({ statics }) =>
        statics.some(
          ({ name, value }) => name === 'CLOSED_CONNECTION' && reader.objectAt(value) === delegate,
        ),
      ),
);

export const SERVER_INSPECTORS: Inspector[] = [
  {
    className: 'org.apache.catalina.loader.WebappClassLoaderBase',
    cases: [
      stuck({ state: constant('STOPPED') }),
      stuck({ state: constant('DESTROYED') }),
      expected({ state: constant('STARTED') }),
    ],
    finds: true,
    shows: ['resources.context.name'],
  },
  {
    className: 'org.apache.catalina.util.LifecycleBase',
    cases: [stuck({ state: constant('DESTROYED') }), expected({ state: constant('STARTED') })],
  },
  {
    className: 'org.apache.catalina.session.StandardSession',
    cases: [stuck({ isValid: FALSE })],
    finds: true,
    routine: true,
  },
  ...JETTY_LOADERS.map((className): Inspector => ({
    className,
    cases: [
      stuck({ '_context._state': constant('STOPPED') }),
      expected({ '_context._state': constant('STARTED') }),
      // Until Jetty 10, the state was a number.
      stuck({ '_context._state': code(0, 'STOPPED') }),
      expected({ '_context._state': code(2, 'STARTED') }),
    ],
    finds: true,
  })),
  ...JETTY_SESSIONS.map((className): Inspector => ({
    className,
    cases: [stuck({ _state: constant('INVALID') })],
    finds: true,
    routine: true,
  })),
  {
    className: 'org.springframework.context.support.AbstractApplicationContext',
    cases: [stuck({ 'closed.value': TRUE }), expected({ 'active.value': TRUE })],
    finds: true,
    shows: ['id'],
  },
  {
    className: HIKARI_CONNECTION,
    cases: [stuck({ delegate: CLOSED_CONNECTION })],
    finds: true,
    routine: true,
  },
  {
    className: 'org.postgresql.core.QueryExecutorBase',
    cases: [stuck({ 'closeAction.pgStream': NULL }, 'The connection is closed'), stuck({ closed: TRUE })],
  },
  {
    className: 'org.hibernate.internal.SessionImpl',
    cases: [stuck({ closed: TRUE })],
    finds: true,
    routine: true,
  },
];
