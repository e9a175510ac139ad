<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Synccheck</kind>
    <who>
      <threadIdx>
        <x>0</x>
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
      <func>split</func>
      <path>barrier-in-if-else.cu</path>
      <line>7</line>
      <pc>0x220</pc>
    </where>
  </record>
  <record>
    <kind>Synccheck</kind>
    <who>
      <threadIdx>
        <x>1</x>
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
      <func>split</func>
      <path>barrier-in-if-else.cu</path>
      <line>7</line>
      <pc>0x220</pc>
    </where>
  </record>
</ComputeSanitizerOutput>
