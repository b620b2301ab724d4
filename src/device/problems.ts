// What can go wrong, each with its remedy. The window and the tools say the same.

export const NO_WEBUSB =
  'This browser has no WebUSB, so it cannot reach a device. Open Holdfast in Chrome or Edge, over HTTPS or from localhost. Or take the dump with adb, and drop the file on this page.';

export const USB_BLOCKED =
  'The browser keeps this page from using USB, as it does in a frame or under a company policy. Open Holdfast in a tab of its own, or take the dump with adb.';

export const UNAUTHORISED =
  'The device has not authorised this computer. Unlock it and accept “Allow USB debugging?”, with “Always allow from this computer” ticked. If it does not ask, choose “Revoke USB debugging authorisations” in its Developer options and plug it in again.';

export const HELD =
  'Another program holds the device, most likely adb. Quit Android Studio, which would restart it, then run “adb kill-server” and try again. Another tab can hold a device too.';

export const NO_PERMISSION =
  'The system denies access to the device. On Linux, install the udev rules for Android (android-sdk-platform-tools-common on Debian), join the group plugdev, and plug it in again.';

export const ACCESS_DENIED = `${NO_PERMISSION} On Windows this usually means that adb holds it: run “adb kill-server”.`;

export const OFFLINE =
  'The device is attached but does not answer adb. Unlock it, plug it in again, or run “adb reconnect offline”.';

export const LOST =
  'The connection to the device was lost, and nothing was kept. Check the cable, plug it in again and try again.';

export const SILENT = 'The device stopped answering. Unlock it, or plug it in again, and try again.';

export const HOW_TO_BE_DUMPABLE =
  'Install a debug build, or one with android:debuggable="true". On a userdebug build of Android, such as an emulator without Google Play, every app can be dumped.';

export const notDebuggable = (name: string): string =>
  `${name} is not debuggable, so Android refuses to dump it. ${HOW_TO_BE_DUMPABLE}`;

export const processEnded = (name: string): string =>
  `${name} ended before its dump was whole, so nothing was kept. It may have run out of memory, or been killed for not responding. Start it again, and take the dump earlier.`;

export const neverFinished = (name: string): string =>
  `${name} did not finish its dump, so nothing was kept. Bring the app to the front, since Android freezes apps in the background, check that the device has free space, and try again.`;

export const NO_COLLECTION =
  'Android 8.0 and earlier cannot collect garbage before a dump, so objects that were about to be freed may look as if they were retained.';
