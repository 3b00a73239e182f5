// Drives a sedan through P/Invoke, as a script in Unity would.
//
//   mcs Drive.cs && mono Drive.exe
using System;
using System.Runtime.InteropServices;

static class Drive {
#pragma warning disable 649  // members that stay zero have their defaults
  struct WorldOptions {
    public int size, tickRate;
    public ulong level;
    public int threads;
  }

  struct Input {
    public int size, buttons;
    public float throttle, steer, brake, clutch, rise, strafe, aimYaw, aimPitch;
    public float armForward, armRight, armUp, armTwist, modeX, modeY;
  }

  const string Library = "switchback";
  [DllImport(Library)] static extern IntPtr sb_error_message();
  [DllImport(Library)] static extern int sb_context_create(IntPtr options, out IntPtr sb);
  [DllImport(Library)] static extern int sb_context_destroy(ref IntPtr sb);
  [DllImport(Library)] static extern int sb_level_load(IntPtr sb, string name, out ulong level);
  [DllImport(Library)]
  static extern int sb_world_create(IntPtr sb, ref WorldOptions options, out ulong world);
  [DllImport(Library)]
  static extern int sb_spawn(IntPtr sb, ulong world, string name, IntPtr placement, out uint id);
  [DllImport(Library)] static extern int sb_drive(IntPtr sb, ulong world, uint id, ref Input input);
  [DllImport(Library)] static extern int sb_world_step(IntPtr sb, ulong world, uint ticks);
  [DllImport(Library)]
  static extern int sb_get_number(IntPtr sb, ulong world, uint id, string field, out double number);
  [DllImport(Library)] static extern int sb_world_hash(IntPtr sb, ulong world, out ulong hash);

  static void Check(int result) {
    if (result != 0) throw new InvalidOperationException(Marshal.PtrToStringUTF8(sb_error_message()));
  }

  static void Main() {
    Check(sb_context_create(IntPtr.Zero, out IntPtr sb));
    var options = new WorldOptions { size = Marshal.SizeOf<WorldOptions>() };
    Check(sb_level_load(sb, "circuit", out options.level));
    Check(sb_world_create(sb, ref options, out ulong world));

    Check(sb_spawn(sb, world, "sedan", IntPtr.Zero, out uint car));
    var input = new Input { size = Marshal.SizeOf<Input>(), throttle = 1 };
    Check(sb_drive(sb, world, car, ref input));
    Check(sb_world_step(sb, world, 300));

    Check(sb_get_number(sb, world, car, "telemetry.speed_mps", out double speed));
    Check(sb_world_hash(sb, world, out ulong hash));
    Console.WriteLine($"5 s: {speed:F1} m/s\n{hash:x16}");
    Check(sb_context_destroy(ref sb));
  }
}
