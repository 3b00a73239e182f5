/* Does what Godot does first with the add-on in the current folder. */
#include <windows.h>

int main(void) {
  HMODULE addon = LoadLibraryW(L"libswitchback_godot.dll");
  return addon == NULL || GetProcAddress(addon, "switchback_godot_init") == NULL;
}
