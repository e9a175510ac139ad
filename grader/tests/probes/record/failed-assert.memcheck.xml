<?xml version="1.0" encoding="utf-8"?>
<ComputeSanitizerOutput>
  <record>
    <kind>Imprecise</kind>
    <level>Error</level>
    <who>
      <threadIdx>
        <x>31</x>
        <y>0</y>
        <z>0</z>
      </threadIdx>
      <blockIdx>
        <x>1</x>
        <y>0</y>
        <z>0</z>
      </blockIdx>
    </who>
    <what>
      <exception>Warp assert</exception>
      <pc>0x19a0</pc>
    </what>
    <where>
      <func>__assertfail</func>
      <pc>0x19a0</pc>
    </where>
    <deviceStack>
      <frame>
        <func>__assertfail</func>
        <pc>0x1930</pc>
      </frame>
    </deviceStack>
  </record>
  <record>
    <kind>Api</kind>
    <what>
      <text>Program hit cudaErrorAssert (error 710) due to &quot;device-side assert triggered&quot; on CUDA API call to cudaDeviceSynchronize.</text>
      <api>cudaDeviceSynchronize</api>
      <error>cudaErrorAssert</error>
      <message>device-side assert triggered</message>
      <result>710</result>
    </what>
  </record>
</ComputeSanitizerOutput>
