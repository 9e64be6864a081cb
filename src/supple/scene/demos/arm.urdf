<?xml version="1.0"?>
<!-- A five-axis arm with a suction cup. It rests straight up. Velocities are in radians a second. -->
<robot name="arm">
  <material name="paint"><color rgba="0.95 0.5 0.08 1"/></material>
  <material name="motor"><color rgba="0.16 0.17 0.2 1"/></material>
  <material name="steel"><color rgba="0.75 0.77 0.8 1"/></material>

  <link name="base">
    <visual>
      <origin xyz="0 0 0.02"/><geometry><cylinder radius="0.24" length="0.04"/></geometry><material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.12"/><geometry><cylinder radius="0.17" length="0.16"/></geometry><material name="motor"/>
    </visual>
  </link>
  <link name="turret">
    <visual>
      <origin xyz="0 0 0.11"/><geometry><cylinder radius="0.14" length="0.22"/></geometry><material name="paint"/>
    </visual>
  </link>
  <link name="upper_arm">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.12" length="0.32"/></geometry><material name="motor"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.31"/><geometry><box size="0.14 0.16 0.62"/></geometry><material name="paint"/>
    </visual>
  </link>
  <link name="forearm">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.095" length="0.22"/></geometry><material name="motor"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.28"/><geometry><box size="0.1 0.11 0.56"/></geometry><material name="paint"/>
    </visual>
  </link>
  <link name="wrist">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="0.15"/></geometry><material name="motor"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.06"/><geometry><cylinder radius="0.045" length="0.12"/></geometry><material name="paint"/>
    </visual>
  </link>
  <link name="tool">
    <visual>
      <origin xyz="0 0 0.04"/><geometry><cylinder radius="0.02" length="0.08"/></geometry><material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.09"/><geometry><cylinder radius="0.06" length="0.02"/></geometry><material name="motor"/>
    </visual>
  </link>

  <joint name="swivel" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.2"/><axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="2.0" effort="100"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><origin xyz="0 0 0.24"/><axis xyz="0 1 0"/>
    <limit lower="-0.8" upper="1.6" velocity="1.5" effort="100"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.62"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="2.6" velocity="2.0" effort="100"/>
  </joint>
  <joint name="pitch" type="revolute">
    <parent link="forearm"/><child link="wrist"/><origin xyz="0 0 0.56"/><axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="2.2" velocity="2.5" effort="100"/>
  </joint>
  <joint name="roll" type="revolute">
    <parent link="wrist"/><child link="tool"/><origin xyz="0 0 0.12"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" velocity="3.0" effort="100"/>
  </joint>
</robot>
