<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Synccheck</kind>
    <who>
      <threadIdx>
        <x>32</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>0</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Barrier error</text>
      <type>Divergent thread(s) in block</type>
    </what>
    <where>
      <func>strided</func>
      <path>barrier-in-uneven-loop.cu</path>
      <line>11</line>
      <pc>0x410</pc>
    </where>
  </record>
  <record>
    <kind>Synccheck</kind>
    <who>
      <threadIdx>
        <x>33</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>0</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <text>Barrier error</text>
      <type>Divergent thread(s) in block</type>
    </what>
    <where>
      <func>strided</func>
      <path>barrier-in-uneven-loop.cu</path>
      <line>11</line>
      <pc>0x410</pc>
    </where>
  </record>
</ComputeSanitizerOutput>
